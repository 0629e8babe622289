/* The files of page/, which bundle.c compiles into the library. */
#ifndef KI_PAGE_H
#define KI_PAGE_H

#include <stddef.h>

typedef struct page_file {
    const char *name;
    const unsigned char *bytes;
    size_t size;
} page_file;

/* Ends with one that has no name. */
extern const page_file ki_page_files[];

#endif
