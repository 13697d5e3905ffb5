"""What has moved or changed in the picture. It knows pixels and rectangles, and no cards."""
