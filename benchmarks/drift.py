"""Chooses the rule of `judou drift` on dev text, and reports on test text how well the shipped rule does.

FILES has peoples-daily-train.txt.xz, vietnews.tar.xz and novels-small-{train,dev,test}.txt. WORK is the folder of
builtin/profiles.py. The fast models that are trained here, and their answers, stay there for a second run.
"""
