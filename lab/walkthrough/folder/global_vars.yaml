---
month: january
