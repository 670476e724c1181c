up: z
unit: m
areas:
  door:
    volumes: [{min: [14, -1, -1], max: [16, 9, 3]}]
