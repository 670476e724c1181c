# How to bake keep.obj.
up: z
unit: m
areas:
  gate: {groups: [passage]}
  jump: {cost: 1}
links:
  - {from: [15, 0, 0], to: [20, 0, 1], area: jump}
