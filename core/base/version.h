/* The version of this release. The Makefile and tests/compat/run read it from here. */
#ifndef CORE_BASE_VERSION_H
#define CORE_BASE_VERSION_H

#define COPSE_RELEASE "0.2.0"

#endif
