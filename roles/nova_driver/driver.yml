---
# It needs credentials for nova's API, so no service calls for it by default.
switch: upstep_nova
order: 60
# The pin is needed however the hosts go.
lockstep: true
guards: []
