"""The JavaScript that plays a scene, and its files as bytes for the app and for exports."""
