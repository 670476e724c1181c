areas:
  water: {groups: [corridor]}
filters:
  dry: {exclude: [water]}
