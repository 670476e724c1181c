scenario: everything
trees:
  - {tree: a, blackboard: {E: actor, N: int}, root: {type: selector, children: [{type: action, action: Go}]}}
  - {tree: b, blackboard: {E: actor}, root: {type: sequence, children: [{type: wait}]}}
classes: {Wolf: Beast, Beast: Pawn}
up: y
dt: 0.5
ticks: 3
actors: {w: {position: [1, 2, 3], tags: [T], class: Wolf, radius: 1, speed: 2}}
agents: {p: {tree: a, blackboard: {E: w}, seed: 1}, q: {tree: b, actor: r, mode: once, controller: false}}
actions: {Go: [{ticks: never}, {result: failure, set: {N: 1}, abort_ticks: 2}]}
conditions: {C: false}
reactions: [{when: start Go, after: 2, subtrees: {S: b}, tag_cooldown: {tag: T, duration: 1}}]
script: [{tick: 2, agent: p, actors: {w: null, x: {}}, set: {E: x}, conditions: {C: true}, stop: true}]
ignore: [tick_ai]
expect: [1 p start Go]
