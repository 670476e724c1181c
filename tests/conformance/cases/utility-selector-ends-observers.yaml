scenario: utility-selector-ends-observers
about: "An observer in a child that has failed cannot take over from the next child."
source: spec
rules: [B89]
trees:
  - tree: main
    blackboard: {Alarm: bool}
    root:
      type: utility_selector
      children:
        - type: selector
          weight: 2
          children:
            - {type: action, action: Flee, decorators: [{type: blackboard, key: Alarm, aborts: lower_priority}]}
        - {type: action, action: Walk}
ticks: 3
agents: {npc: {tree: main}}
actions: {Walk: {ticks: never}}
script:
  - {tick: 2, set: {Alarm: true}}
expect:
  - 1 npc start Walk
