# YOLO pose model that finds whole cards, face up or down, when they are about 46 pixels wide.
# It starts from the finder's backbone and gives the same outputs, but never an index.
# pack_outliner.onnx is this network too, trained on with other packs' cards.
nc: 3
kpt_shape: [4, 3]
reg_max: 1
activation: torch.nn.ReLU()

backbone:
  - [-1, 1, Conv, [24, 6, 4, 1]]
  - [-1, 1, Conv, [24, 3, 1]]
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, Bottleneck, [48]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 2, Bottleneck, [64]] # 5: stride 16
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 2, Bottleneck, [96]]
  - [-1, 1, SPPF, [96, 3]] # 8: stride 32

head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 5], 1, Concat, [1]]
  - [-1, 1, Conv, [96, 1, 1]]
  - [-1, 3, Bottleneck, [96]]
  - [-1, 1, Conv, [64, 1, 1]] # 13: stride 16
  - [[13], 1, Pose, [nc, kpt_shape]]
