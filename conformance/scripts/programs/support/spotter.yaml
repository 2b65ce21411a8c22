input: {frames: 40, bins: 12}
model:
  blocks:
    - {filters: 8, kernel_size: [5, 3], strides: [2, 1]}
    - {filters: 8, kernel_size: 3, activation: elu}
  pool: 4
labels: [up, down, other]
