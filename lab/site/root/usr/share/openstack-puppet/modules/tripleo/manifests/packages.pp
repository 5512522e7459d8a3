# Stands in for the class of puppet-tripleo that Train's tripleo-packages service includes.
class tripleo::packages {}
