parameter_defaults:
  UpgradeLevelNovaCompute: auto
