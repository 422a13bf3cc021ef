// The part of Metal that the stand-in implements. test_declarations.py checks every declaration
// that this header reaches against PyObjC's description of the real framework. Classes list their
// instance variables because GCC's Objective-C runtime needs that.
#import <Metal/MTLCapture.h>
#import <Metal/MTLCommands.h>
#import <Metal/MTLDevice.h>
#import <Metal/MTLPrograms.h>
#import <Metal/MTLResources.h>
#import <Metal/MTLTypes.h>
