apiVersion: v2
name: vss-rtvi-vlm
description: A chart in the shape of the blueprint's, whose server is the simulator.
version: 0.0.1
