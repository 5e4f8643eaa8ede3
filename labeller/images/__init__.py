"""Sources of images, and how their pixels reach a screen."""
