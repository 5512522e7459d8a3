---
package_update_identifier: ""
package_update_packages: "*"
