// macOS has no <malloc.h>. Programs written for Linux or Windows include it for malloc and alloca.
#pragma once

#include <alloca.h>
#include <stdlib.h>
