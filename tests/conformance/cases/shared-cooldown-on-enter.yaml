scenario: shared-cooldown-on-enter
about: "Of those that would start it in one tick, one does. It outlasts the members of its group."
source: spec
rules: [B82, B84]
trees:
  - tree: wolf
    root:
      type: selector
      children:
        - type: action
          action: Howl
          decorators:
            - {type: tag_cooldown, tag: Howl, duration: 0.5, scope: group, starts: on_enter, aborts: lower_priority}
        - {type: action, action: Doze}
ticks: 7
actors: {a: {group: pack}, b: {group: pack}}
agents: {a: {tree: wolf}, b: {tree: wolf}}
actions: {Howl: {ticks: never}, Doze: {ticks: never}}
script:
  - {tick: 2, agent: b, tag_cooldown: {tag: Howl, duration: 100}, actors: {a: {group: null}, b: {group: null}}}
  - {tick: 4, actors: {b: {group: pack}}}
ignore: [abort, finish]
expect:
  - 1 a start Howl
  - 1 b start Doze
  - 6 b start Howl
