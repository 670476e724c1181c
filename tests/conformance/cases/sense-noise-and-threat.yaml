scenario: sense-noise-and-threat
about: "Noise and damage make it look at once. A threat must be a tenth higher to win. What the game wrote stays."
source: spec
rules: [B93, B95]
trees:
  - tree: main
    blackboard: {Prey: actor}
    root:
      type: selector
      services:
        - {type: sense, target: Prey, tags: [Player], deviation: 0, interval: 50, hearing: 100, choose: threat}
      children:
        - {type: action, action: Chase, decorators: [{type: blackboard, key: Prey, aborts: both}]}
        - {type: action, action: Idle}
actions: {Chase: {ticks: never}, Idle: {ticks: never}}
ignore: [abort, finish]
ticks: 8
actors: {ann: {position: [-200, 0, 0], tags: [Player]}, bob: {position: [-300, 0, 0], tags: [Player]}, rock: {}}
agents: {npc: {tree: main}}
script:
  - {tick: 2, noise: {source: ann}}
  - {tick: 3, noise: {source: ann, loudness: 2}, damage: {source: rock, amount: 99}}
  - {tick: 4, damage: {source: ann, amount: 10}}
  - {tick: 5, damage: {source: bob, amount: 10.5}}
  - {tick: 6, damage: {source: bob, amount: 1}}
  - {tick: 7, set: {Prey: rock}}
  - {tick: 8, forget: true}
show_keys: [Prey]
expect:
  - 1 npc start Idle
  - 3 npc start Chase
  - 3 npc key Prey ann
  - 6 npc key Prey bob
  - 7 npc key Prey rock
