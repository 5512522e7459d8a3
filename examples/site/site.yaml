parameter_defaults:
  UpdatedPackage: lab-package
