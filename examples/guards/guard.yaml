# A guard patrols until it sees a thief. Then it grabs or chases the thief or, if there is no way there, raises the alarm.
tree: guard
unit: m
blackboard:
  Thief: actor # The nearest one that it sees, or has just seen.
  Post: vector # Where to patrol next.
root:
  type: selector
  services:
    - {type: sense, tags: [Thief], range: 40, half_angle: 45, forget_after: 3, target: Thief}
  children:
    - type: selector
      name: Confront
      decorators:
        - {type: blackboard, key: Thief, op: is_set, aborts: both}
      children:
        - type: action
          action: Grab
          params: {seconds: 1}
          decorators:
            - {type: is_at_location, key: Thief, radius: 2}
            - {type: tag_cooldown, tag: Grab, duration: 5}
        - type: move_to
          name: Chase
          key: Thief
          radius: 1
          allow_partial_path: false
          decorators:
            - {type: tag_cooldown, tag: Grab, activates: false}
            - {type: does_path_exist, key_b: Thief}
            - {type: custom, condition: HasBreath, aborts: self} # Only the game knows.
        - type: action
          action: RaiseAlarm
          params: {seconds: 4}
          decorators:
            - {type: does_path_exist, key_b: Thief, invert: true}
            - {type: tag_cooldown, tag: Alarm, duration: 10}
    - type: sequence
      children:
        - {type: random_point, name: PickPost, key: Post, radius: 40}
        - {type: move_to, name: Patrol, key: Post, radius: 1, allow_partial_path: false}
        - {type: wait, name: Rest, duration: 3, deviation: 1}
