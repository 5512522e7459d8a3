"""What passes between the layers: settings, an extraction, run.json and the report. Private."""
