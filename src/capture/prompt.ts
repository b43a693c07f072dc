/** Serves GT, REF and HYP alike. It is part of the ground truth's key, so any edit means paying for new GT. */
export const CAPTION_PROMPT = `Write a factual record of this video clip. Report only what the frames show; put doubts under UNCERTAIN instead of guessing. Give times in seconds, on the clock of the frame timestamps.

Reply with these six sections in this order, as plain text, with nothing before or after them. Under a section with nothing to report, write: none

## SCENE
- setting: <indoor, outdoor, mixed or unclear>
- location_type: <a few words>
- camera_view: <first_person, fixed_overhead, fixed_ground_level, handheld, dashcam, drone_aerial, ptz or other>
- lighting: <bright_daylight, low_light, artificial_indoor, mixed, low_sun_long_shadows, night or unclear>
- weather: <clear, overcast, rain, snow, fog, n/a_indoor or unclear>
- environment_notes: <one short sentence>

## ENTITIES
One block for each person, vehicle, animal, group or object that matters to what happens. List each once, numbered E1, E2 and so on.
- id: E1
  - category: <person, vehicle, animal, object, group or other>
  - subtype: <the most specific common noun>
  - attributes: <visible traits, separated by commas>
  - first_seen: <seconds>
  - last_seen: <seconds, or still_present>

## TIMELINE
One line for each action, earliest first. Brief actions count as much as long ones.
- [<start>–<end> s] <entity id> <verb> <target, if there is one>
Take the verb from: enter, exit, appear, disappear, approach, depart, stop, start_moving, pick_up, put_down, open, close, push, pull, sit, stand, walk, run, fall, collide_with, interact_with, hand_to, gesture, look_at, speak_to, remain_stationary, change_direction.
For a stretch in which nothing happens, write: - [<start>–<end> s] no_significant_action

## INTERACTIONS
One line each time two entities deal with each other.
- [<seconds> s] <entity id> <relation> <entity id>
Take the relation from: hand_off, contact, collision, conversation, follow, cooperate, conflict, supervise, attend_to.

## CRITICAL_EVENTS
One block for each incident that someone watching this camera would have to act on. Most clips have none.
- type: <collision, fall, fight, theft, fire_or_smoke, medical_event, unauthorized_access, crowd_surge, unattended_object, emergency_response, rule_violation or other>
  - time: <seconds>
  - participants: <entity ids, separated by commas>
  - description: <one sentence>

## UNCERTAIN
- <anything that you could not make out>`;
