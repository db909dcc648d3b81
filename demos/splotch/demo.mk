DEMO_PACKAGES += hdf5

# The tests write HDF5 snapshots.
$(BUILD)/tests/demos/demo-tests: DEMO_TEST_PACKAGES += hdf5
$(BUILD)/obj/tests/demos/splotch%.o: DEMO_TEST_PACKAGES += hdf5
lint/tests/demos/splotch%: DEMO_TEST_PACKAGES += hdf5
