up: z
unit: m
areas:
  jump: {}
  door:
    volumes: [{min: [22, -1, -1], max: [24, 9, 3]}]
links:
  - {from: [9, 4, 0], to: [14, 4, 0], area: jump}
