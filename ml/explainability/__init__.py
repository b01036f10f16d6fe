"""Explanations of a predicted gait type: saliency, Grad-CAM, feature maps and clinical signs."""
