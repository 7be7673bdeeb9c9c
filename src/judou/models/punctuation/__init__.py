"""What both punctuators share: prose as arrays, the loss of the case, and the choice of a bias and a calibration."""
