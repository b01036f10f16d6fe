"""The data sets behind the pretrained model. A † marks a license as quoted by a third party."""

# Rows of (source, use, license), copied into the model card.
DATASET_CREDITS = (
    (
        "KOA-PD-NM (Kour, Gupta and Arora, doi 10.17632/44pfnysy89.1): videos",
        "Training",
        "CC BY 4.0†; one report says research use only",
    ),
    (
        "OpenPose tracks of the same, from clauciorank/pose-estimation-KOA-classification",
        "Training",
        "As above; OpenPose itself is non-commercial",
    ),
    ("Schreiber and Moissenet 2019: healthy marker walks", "Training", "CC BY 4.0†"),
    ("Shida et al. 2023: marker walks and leg curves in Parkinson's", "Training", "CC BY 4.0†"),
    ("Fukuchi et al. 2018: healthy leg curves and treadmill walks", "Training", "CC BY 4.0†"),
    ("CMU Graphics Lab motion capture: healthy walks", "Training", "Free for any use"),
    ("KU Leuven PredSim workshop 2025: one child with cerebral palsy", "Training", "MIT"),
    ("GIST (Jun et al. 2020, doi 10.1109/ACCESS.2020.3013029)", "Test", "None stated"),
    ("KTH actions (Schuldt 2004)", "Test", "Not checked"),
    ("Everyday clips from public repositories", "Test", "Mostly none stated"),
    (
        "GAVD, as angles from AnthonyChen0921/internvl-gait",
        "Test",
        "Labels MIT; angles none stated",
    ),
    ("Leg curves after stroke (doi 10.5281/zenodo.11998330)", "Test", "None stated"),
    ("CASIA B and C (Institute of Automation, Chinese Academy of Sciences)", "Test", "Not checked"),
    ("INIT Gait Database (Universitat Jaume I), as a third party's GEIs", "Test", "Not checked"),
)
