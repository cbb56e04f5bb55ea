"""An analysis to labels: subject, age and knowledge points, with their training and evaluation."""
