tree: guard
blackboard:
  Enemy: actor
  Health: {type: int, default: 100}
  Alert: bool
  Speed: {type: float, default: 1.5}
  Mood: {type: enum, values: [Calm, Angry]}
  Note: string
  Post: vector
root:
  type: selector
  children:
    - type: action
      action: Chase
      params: {speed: 2.5, laps: 3, loud: true, cry: Hált, to: [1, 2, 3], who: {key: Enemy}, gear: [sword, shield]}
      decorators: [{type: blackboard, name: Sees, key: Enemy, aborts: both}]
    - {type: action, action: Idle}
