ifneq ($(words $(CURDIR)),1)
$(error source directory cannot contain spaces)
endif
ifneq ($(wildcard .config include/generated),)
$(error the source tree is not clean)
endif
$(shell echo $(MAKECMDGOALS) >>"$$KBUILD_TEST_LOG")

modules:
	$(compile_module)

allmodconfig:
	sed -n 's/^config \(.*\)/CONFIG_\1=y/p' Kconfig | \
		grep -vxF "$$(sed 's/=n$$/=y/' $(O)/$(KCONFIG_ALLCONFIG))" >$(O)/.config

olddefconfig:
	test -s $(O)/.config

prepare:
	mkdir -p $(O)/include/generated $(O)/include/config
	sed -n 's/^\(CONFIG_.*\)=y$$/#define \1 1/p' $(O)/.config >$(O)/include/generated/autoconf.h
	echo 'deps_config := Kconfig' >$(O)/include/config/auto.conf.cmd

-include $(O)/.config
include scripts/Kbuild.include

# As in Kbuild, it is made only on the way to the file that needs it.
lib/table.h:
	mkdir -p $(O)/lib && echo 'static const int late_table[1];' >$(O)/$@

compile_below = $(foreach kbuild,$(shell find $(1) -name Kbuild),$(call compile_folder,$(dir $(kbuild))))

./ lib/: lib/table.h FORCE
	$(call compile_below,$(if $(filter lib/,$@),lib/,drivers/ lib/ net/))

%/: FORCE
	$(call compile_below,$@)

FORCE:
