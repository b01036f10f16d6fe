"""The results that the two papers report. Accuracies are in percent."""

PAPER_A_TITLE = (
    "Albuquerque et al. 2021, “Remote Gait Type Classification System Using Markerless 2D Video”"
)
PAPER_B_TITLE = "“Gait Image Classification Using Deep Learning Models for Medical Diagnosis”"

TEN_FOLD_PROTOCOL = "ten folds by person"
CROSS_DATASET_PROTOCOL = "across data sets"
A_ACCURACY = {
    (TEN_FOLD_PROTOCOL, "gait-cnn"): {"gei": 93.4, "sei": 92.6},
    (TEN_FOLD_PROTOCOL, "vgg19-finetuned"): {"gei": 94.0, "sei": 93.6},
    (CROSS_DATASET_PROTOCOL, "gait-cnn"): {"gei": 89.8, "sei": 86.4},
    (CROSS_DATASET_PROTOCOL, "vgg19-finetuned"): {"gei": 86.4, "sei": 85.1},
}
A_COSTS = {"gait-cnn": (1_684_421, 6.8, 1, 1), "vgg19-finetuned": (139_330_565, 558, 15, 6)}
"""Trainable parameters, megabytes, and milliseconds per example in training and in testing."""
A_CLASSES = ("scissor", "spastic", "steppage", "normal", "propulsive")
A_CONFUSION = (
    (87, 7, 0, 0, 5),
    (9, 89, 2, 0, 0),
    (0, 2, 97, 1, 0),
    (0, 0, 0, 99, 0),
    (5, 0, 0, 0, 95),
)
"""Percentages under the cross-dataset protocol, as [true class, predicted class]."""

B_FRAME_COUNT = 2273
B_CLASSES = ("fast_walk", "in_coat", "normal", "slow_walk", "with_bag")
B_ACCURACY = {
    "cnn6": 94.29,
    "cnn-lstm": 87.25,
    "mobilenetv2": 72.53,
    "inceptionv3": 77.58,
    "vgg16": 79.34,
    "vgg19": 85.71,
    "resnet9": 93.3,
    "resnet50": 70.03,
}
B_SWEEP_ACCURACY: dict[tuple[str, str, object], float] = {
    ("cnn6", "augmentation", True): 94.29,
    ("cnn6", "augmentation", False): 84.18,
    ("cnn6", "convolutions", 4): 86.81,
    ("cnn6", "convolutions", 5): 91.65,
    ("cnn6", "convolutions", 6): 94.29,
    ("cnn6", "optimiser", "adam"): 94.29,
    ("cnn6", "l2", 0): 94.29,
    ("cnn6", "dropout", 6): 94.29,
    ("cnn-lstm", "convolutions", 6): 87.25,
    ("cnn-lstm", "augmentation", True): 21.54,
    ("vgg19", "augmentation", False): 85.71,
    ("vgg16", "augmentation", False): 79.34,
    ("inceptionv3", "augmentation", False): 77.58,
    ("mobilenetv2", "augmentation", False): 72.53,
}
