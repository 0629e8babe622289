/* Drawing in a web page. */
#ifndef KIT_WEB_BACKEND_H
#define KIT_WEB_BACKEND_H

#include "kit/backend.h"

/* Draws with webgl.js or canvas.js, whichever the page has opened. NULL if memory has run out. */
kit_backend *kit_web_backend_create(void);

#endif
