// This file takes the place of the theme's, which is 1.5 MB and redraws each icon as a picture.
// Without it, the theme's style sheet draws the same icons from a font.
