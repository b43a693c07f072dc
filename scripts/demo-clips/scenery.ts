import type { Place } from "../../src/simulator/places.ts";

export const WIDTH = 384;
export const HEIGHT = 216;

export function rect(x: number, y: number, width: number, height: number, fill: string, radius = 0): string {
  return `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="${radius}" fill="${fill}"/>`;
}

export function circle(x: number, y: number, radius: number, fill: string): string {
  return `<circle cx="${x}" cy="${y}" r="${radius}" fill="${fill}"/>`;
}

function repeated(count: number, draw: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => draw(index)).join("");
}

function rack(x: number): string {
  const shelf = (level: number): string =>
    repeated(3, (slot) =>
      rect(x + 8 + slot * 32, 34 + level * 36, 26, 22, (slot + level) % 2 ? "#b08d5b" : "#c9a876"),
    ) + rect(x, 56 + level * 36, 106, 4, "#c96a2b");
  return rect(x, 24, 4, 112, "#3d5a80") + rect(x + 102, 24, 4, 112, "#3d5a80") + repeated(3, shelf);
}

function rollerDoor(x: number): string {
  return rect(x, 56, 88, 80, "#8794a1") + repeated(4, (slat) => rect(x, 70 + slat * 16, 88, 2, "#74818e"));
}

function shopFront(x: number, wall: string): string {
  return (
    rect(x, 28, 128, 108, wall) +
    rect(x + 8, 62, 112, 12, "#7a3b3b") +
    rect(x + 12, 80, 66, 44, "#bcd8e6") +
    rect(x + 88, 80, 26, 56, "#4a4038")
  );
}

/** What never moves. */
export function background({ scene }: Place): string {
  switch (scene.location_type) {
    case "warehouse aisle":
      return (
        rect(0, 0, WIDTH, 136, "#d5d8dc") +
        rect(0, 136, WIDTH, 80, "#9a9da1") +
        repeated(3, (index) => rack(12 + index * 128)) +
        rect(0, 200, WIDTH, 4, "#e8c531")
      );
    case "loading dock":
      return (
        rect(0, 0, WIDTH, 32, "#c3c9cf") +
        rect(0, 32, WIDTH, 104, "#b9b2a4") +
        rect(0, 136, WIDTH, 80, "#8d8d88") +
        repeated(3, (index) => rollerDoor(24 + index * 124))
      );
    default:
      return (
        rect(0, 0, WIDTH, 28, "#9fcdf0") +
        shopFront(0, "#d9bfa0") +
        shopFront(128, "#c9d1c0") +
        shopFront(256, "#d8b4a8") +
        rect(0, 136, WIDTH, 52, "#b8b5ae") +
        rect(0, 188, WIDTH, 28, "#55585c")
      );
  }
}
