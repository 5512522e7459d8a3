---
services_names: []
services_state: started
