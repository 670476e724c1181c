tree: guard
unit: m
blackboard:
  Enemy: actor
  Home: {type: vector, default: [1.5, 0, -2e3]}
  Mood: {type: enum, values: [calm, angry], default: angry}
  Note: {type: string, default: "a \"b\"\n\u00e9"}
  Delay: {type: float, default: 0.1}
root:
  type: selector
  services: [{type: custom, service: Scan, events: [tick_ai]}]
  children:
    - &chase
      type: action
      action: Chase
      params: {speed: 1.0, at: {key: Enemy}, list: [1, true, null, x]}
      decorators:
        - type: composite
          op: or
          aborts: both
          of: [{type: blackboard, key: Mood, value: calm}, {type: cone_check, origin: SelfActor, observed: Enemy}]
    - {<<: *chase, name: Again}
    - {type: move_to, key: Home, radius: 0.35, decorators: [{type: loop, infinite: true, timeout: 2}]}
    - {type: set_key, key: Note, value: ~, decorators: [{type: check_tags, tags: [A.B]}]}
    - {type: run_behavior_dynamic, tag: Job, default: guard}
    - {type: wait, duration: {key: Delay}, deviation: 0.25}
