export interface Role {
  category: "person" | "vehicle" | "object";
  subtype: string;
  /** The first names the colour that the demo clips draw. */
  attributes: string[];
}

export interface Place {
  scene: Record<string, string>;
  /** Always in view. */
  fixture: Role;
  /** Small enough to be lost at a low resolution. */
  item: Role;
  people: Role[];
  vehicle: Role;
  landmark: string;
}

const person = (subtype: string, ...attributes: string[]): Role => ({ category: "person", subtype, attributes });
const vehicle = (subtype: string, ...attributes: string[]): Role => ({ category: "vehicle", subtype, attributes });
const object = (subtype: string, ...attributes: string[]): Role => ({ category: "object", subtype, attributes });

export const PLACE_NAMES = ["warehouse", "dock", "street"] as const;

export const PLACES: Record<(typeof PLACE_NAMES)[number], Place> = {
  warehouse: {
    scene: {
      setting: "indoor",
      location_type: "warehouse aisle",
      camera_view: "fixed_ground_level",
      lighting: "artificial_indoor",
      weather: "n/a_indoor",
      environment_notes: "Loaded racks stand behind a marked walkway.",
    },
    fixture: object("pallet", "brown", "wooden"),
    item: object("box", "white", "small"),
    people: [person("worker", "orange vest", "hard hat"), person("supervisor", "blue jacket", "hard hat")],
    vehicle: vehicle("forklift", "yellow", "forks lowered"),
    landmark: "the rack",
  },
  dock: {
    scene: {
      setting: "outdoor",
      location_type: "loading dock",
      camera_view: "fixed_ground_level",
      lighting: "bright_daylight",
      weather: "overcast",
      environment_notes: "A concrete apron lies in front of three roller doors.",
    },
    fixture: object("crate", "green", "large"),
    item: object("parcel", "brown", "small"),
    people: [person("driver", "red jacket", "cap"), person("loader", "yellow vest", "hard hat")],
    vehicle: vehicle("truck", "white", "box body"),
    landmark: "the door",
  },
  street: {
    scene: {
      setting: "outdoor",
      location_type: "street",
      camera_view: "fixed_ground_level",
      lighting: "bright_daylight",
      weather: "clear",
      environment_notes: "A pavement runs between shop fronts and the road.",
    },
    fixture: object("bench", "brown", "wooden"),
    item: object("bag", "red", "small"),
    people: [person("pedestrian", "green coat", "dark trousers"), person("courier", "orange jacket", "cap")],
    vehicle: vehicle("car", "blue", "hatchback"),
    landmark: "the shop",
  },
};
