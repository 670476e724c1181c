up: z
unit: m
areas:
  door:
    volumes: [{min: [14, -1, -1], max: [16, 9, 3]}]
  jump: {}
links:
  - {from: [19, 2, 0], to: [25, 2, 0], area: jump}
