#!/bin/sh
echo '{"failed": true, "msg": "The lab has no paunch. Set EnablePaunch to false."}'
