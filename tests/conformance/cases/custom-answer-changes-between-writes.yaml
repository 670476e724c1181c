scenario: custom-answer-changes-between-writes
about: A check that a key write causes gets the answer of that moment, not one that a later input of the tick gives.
source: spec
rules: [B3, B59]
trees:
  - tree: main
    blackboard: {Range: int}
    root:
      type: selector
      name: Root
      children:
        - type: action
          action: Chase
          decorators:
            - {type: custom, condition: Sees, aborts: self, keys: [Range], only_on_key_change: true}
        - {type: action, action: Patrol}
ticks: 2
agents:
  npc: {tree: main}
actions:
  Chase: {ticks: never}
script:
  - {tick: 2, set: {Range: 1}}
  - {tick: 2, conditions: {Sees: false}, set: {Range: 2}}
  - {tick: 2, conditions: {Sees: true}}
expect:
  - 1 npc check Sees true
  - 1 npc start Chase
  - 2 npc check Sees true
  - 2 npc check Sees false
  - 2 npc abort Chase
  - 2 npc finish Chase aborted
  - 2 npc start Patrol
