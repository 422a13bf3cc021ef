#import <Foundation/Foundation.h>

#include <stdint.h>

#ifdef __cplusplus
#define MTL_EXTERN extern "C" __attribute__((visibility("default")))
#else
#define MTL_EXTERN extern __attribute__((visibility("default")))
#endif
#define MTL_EXPORT __attribute__((visibility("default")))

// As on a Mac, C++ keeps the values of two enumerations apart, but lets options mix with integers.
#ifdef __cplusplus
#define MTL_ENUM(type, name) enum name : type
#define MTL_OPTIONS(type, name) \
  typedef type name;            \
  enum : name
#else
#define MTL_ENUM(type, name)     \
  typedef enum name : type name; \
  enum name : type
#define MTL_OPTIONS(type, name) MTL_ENUM(type, name)
#endif

@protocol MTLDevice;

typedef struct MTLSize {
  NSUInteger width;
  NSUInteger height;
  NSUInteger depth;
} MTLSize;

static inline MTLSize MTLSizeMake(NSUInteger width, NSUInteger height, NSUInteger depth) {
  MTLSize size = {width, height, depth};
  return size;
}
