# YOLO pose model that finds indices, face-up cards and backs, without reading them.
# Keypoints: an index's top, its bottom and its card's centre; a card's axis.
nc: 3
kpt_shape: [4, 3]
reg_max: 1
activation: torch.nn.ReLU()

backbone:
  - [-1, 1, Conv, [24, 6, 4, 1]] # 0: stride 4 at once, because layers at stride 2 are dear on a CPU
  - [-1, 1, Conv, [24, 3, 1]]
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, Bottleneck, [48]] # 3: stride 8
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 2, Bottleneck, [64]] # 5: stride 16
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 2, Bottleneck, [96]]
  - [-1, 1, SPPF, [96, 3]] # 8: stride 32

head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 5], 1, Concat, [1]]
  - [-1, 1, Conv, [64, 1, 1]]
  - [-1, 1, Bottleneck, [64]] # 12: stride 16
  - [-1, 1, Conv, [32, 1, 1]]
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 3], 1, Concat, [1]]
  - [-1, 1, Conv, [32, 1, 1]]
  - [-1, 1, Bottleneck, [32]] # 17: stride 8
  - [[17, 12, 8], 1, Pose, [nc, kpt_shape]]
