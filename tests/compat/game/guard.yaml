# It brings every kind of event, and has a key of every type.
tree: guard
unit: m
blackboard:
  Alarm: bool
  Ammo: {type: int, default: 3}
  Rest: float
  Mood: {type: enum, values: [calm, wary]}
  Title: name
  Motto: string
  Post: vector
  Facing: rotator
  Enemy: actor
  Kind: class
root:
  type: selector
  children:
    - type: action
      action: Fight
      latent_abort: true
      params: {damage: 12, target: {key: Enemy}}
      decorators:
        - {type: blackboard, key: Alarm, aborts: both}
        - type: custom
          name: Sees
          condition: CanSee
          aborts: self
          events: [check, tick, execution_start, execution_finish, observer_activated, observer_deactivated]
    - type: sequence
      services:
        - type: custom
          service: Look
          interval: 0.25
          deviation: 0
          events: [activated, tick_ai, deactivated, search_start]
      children:
        - {type: set_key, key: Mood, value: wary}
        - {type: move_to, key: Post, radius: 0.5}
        - {type: run_behavior_dynamic, tag: Job}
