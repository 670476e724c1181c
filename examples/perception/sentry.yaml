tree: sentry
blackboard:
  Intruder: actor # Written by the perception process.
root:
  type: selector
  children:
    - type: action
      action: Shout
      decorators:
        - {type: blackboard, key: Intruder, op: is_set, aborts: both}
    - {type: action, action: Doze}
