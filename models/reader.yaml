# YOLO classifier for an upright 40x56 crop of an index or of a whole card.
# Its outputs are two groups: 23 marks, then 4 suits (vision/networks/labels.py).
nc: 27
activation: torch.nn.ReLU()

backbone:
  - [-1, 1, Conv, [24, 5, 2]]
  - [-1, 1, Conv, [32, 3, 1]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, Bottleneck, [64]]
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 2, Bottleneck, [96]]
  - [-1, 1, Conv, [128, 3, 2, 0]]

head:
  - [-1, 1, Classify, [nc]]
