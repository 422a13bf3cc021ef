// A stable radix sort on the device.
#pragma once

#include "device_array.cuh"
#include "scan.cuh"

struct alignas(8) SortItem {
  unsigned key;
  unsigned value;
};

class RadixSort {
 public:
  explicit RadixSort(unsigned count);

  /// Where the items go before a sort, and where they are after it. A sort may move the array.
  SortItem* items() const { return items_.data(); }

  /// Orders the items by key. Equal keys keep their order.
  void sort(unsigned largestKey);

 private:
  DeviceArray<SortItem> items_;
  DeviceArray<SortItem> spare_;
  Counts offsets_;  ///< Of each digit in each tile, with the tile varying fastest.
};
