"""The label model: a small network, trained across tasks, that maps a corpus's scores and labels to probabilities.

It reads scores and similarities, never words or vectors. The constants in this package define its input signals, so
a change to one requires new weights from `training/train_label_model.py`.
"""
