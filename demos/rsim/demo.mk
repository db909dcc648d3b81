DEMO_PACKAGES += assimp
