scenario: shared-key-from-the-game
about: "A write to one member reaches the whole group in that tick, and nobody else."
source: spec
rules: [B82, B83]
trees:
  - tree: wolf
    blackboard:
      Prey: {type: actor, shared: group}
      Cry: {type: string, shared: group}
      Night: {type: bool, shared: world}
    root:
      type: selector
      children:
        - {type: action, action: Hunt, decorators: [{type: blackboard, key: Prey, aborts: both}]}
        - {type: action, action: Doze}
ticks: 4
actors: {deer: {}, a: {group: north}, b: {group: north}, c: {group: south}}
agents: {a: {tree: wolf}, b: {tree: wolf}, c: {tree: wolf}, loner: {tree: wolf}}
actions: {Hunt: {ticks: never}, Doze: {ticks: never}}
script:
  - {tick: 2, agent: b, set: {Prey: deer, Cry: over here}}
  - {tick: 3, agent: loner, set: {Prey: a, Night: true}}
  - {tick: 4, agent: a, set: {Prey: null}}
show_keys: [Prey, Cry, Night]
ignore: [abort, finish]
expect:
  - 1 a start Doze
  - 1 b start Doze
  - 1 c start Doze
  - 1 loner start Doze
  - 2 a start Hunt
  - 2 a key Prey deer
  - 2 a key Cry over here
  - 2 b start Hunt
  - 2 b key Prey deer
  - 2 b key Cry over here
  - 3 a key Night true
  - 3 b key Night true
  - 3 c key Night true
  - 3 loner start Hunt
  - 3 loner key Prey a
  - 3 loner key Night true
  - 4 a start Doze
  - 4 a key Prey unset
  - 4 b start Doze
  - 4 b key Prey unset
